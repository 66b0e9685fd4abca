-- A run counts while some current file holds it. Where it was read more than once (a results
-- file with and without its samples, say), the newest reader's fullest reading is used.
with readings as (
    select *
    from source_files
    qualify row_number() over (
        partition by reading_id order by state = 'current' desc, snapshot_number desc
    ) = 1
),

stored as (
    select
        logged_runs.*,
        readings.* exclude (reading_id),
        readings.state = 'current' as is_current
    from logged_runs
    inner join readings using (reading_id)
),

holders as (
    select run_id, source_path, supplied, snapshot_number
    from stored
    where is_current
    qualify row_number() over (
        partition by run_id order by n_attempts desc, snapshot_number, source_path
    ) = 1
),

fullest as (
    select run_id, reading_id, reader, n_attempts, n_items, item_set_hash, run
    from stored
    qualify row_number() over (
        partition by run_id
        order by reader_version desc, n_attempts desc, is_current desc, snapshot_number desc,
            source_path
    ) = 1
)

select *
from holders
inner join fullest using (run_id)
order by run_id
