-- A folder's cursor moved backwards, though the server had not renumbered it.
select
    artefact || source as key,
    format('The record of how far "{}" was read moved backwards {}.', source, local(ran_at)) as text,
    format('It went from UID {} to {}. Run: cos verify', earlier_uid, last_uid) as evidence,
    artefact,
    false as told
from cursor_moves
where during(ran_at) and last_uid < earlier_uid
order by ran_at
