-- The run folders that the period added.
select artefact from artefacts where during(ran_at)
