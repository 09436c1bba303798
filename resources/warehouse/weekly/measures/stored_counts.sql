-- Do the providers' counts lead, through the collector's, to what is stored?
select
    sum(provider) as provider_messages,
    sum(accounted) as accounted_messages,
    sum(found) as stored_messages,
    sum(mismatched::int) as count_mismatches
from stored_counts
