-- Each edition of a board with the runs that it holds. An unchanged run can be in several.
with files as materialized (from source_files),

-- Most lakes have none, and are spared the rest.
of_boards as materialized (
    select source_path from files
    where contains(supplied, '"editions":')
        or reading_id in (select reading_id from logged_runs where contains(run, '"board":"'))
),

present as materialized (
    select source_path, supplied
    from files
    semi join of_boards using (source_path)
    where state = 'current' and (supplied ->> 'experiment') is null
        and (supplied ->> 'editions') is distinct from ''
),

-- What a file held before it was overwritten is an edition too, unless that was only read again.
contents as (
    select
        file.* exclude (supplied),
        present.supplied,
        coalesce(
            try_cast(file.supplied ->> 'date' as timestamp),
            try_strptime(
                regexp_extract(source_path, '.*(?:^|\D)(20\d\d[-_./]?\d\d[-_./]?\d\d)(?:\D|$)', 1),
                ['%Y-%m-%d', '%Y_%m_%d', '%Y.%m.%d', '%Y/%m/%d', '%Y%m%d']
            )
        ) as filed_at,
        (
            select min(same.snapshot_number) from files as same
            where same.sha256 = file.sha256 and same.snapshot_number >= (
                select coalesce(max(other.superseded_in), 0) from files as other
                where other.source_path = file.source_path and other.sha256 <> file.sha256
                    and other.superseded_in <= file.snapshot_number
            )
        ) as arrived_in
    from files as file
    inner join present using (source_path)
    where file.state = 'current' or not exists (
        from files as later
        where later.sha256 = file.sha256 and if(
            later.source_path = file.source_path,
            later.snapshot_number = file.superseded_in,
            later.state = 'current'
        )
    )
),

held as materialized (
    select
        contents.*,
        logged_runs.* exclude (reading_id, run),
        coalesce(supplied ->> 'board', run ->> 'board', supplied ->> 'editions') as board,
        coalesce(run ->> 'benchmark', supplied ->> 'benchmark', '') as benchmark,
        coalesce(
            run ->> '$.metadata.benchmark_version', supplied ->> 'benchmark_version', ''
        ) as version,
        try_cast(run ->> 'started_at' as timestamp) as started_at
    from contents
    inner join logged_runs using (reading_id)
    where contains(supplied, '"editions":') or contains(run, '"board":"')
),

-- Rows with dates of their own tell only how early the file can be.
dated as (
    select
        board, source_path, snapshot_number, state, arrived_in,
        count(distinct started_at::date) <= 1 as has_one_date,
        coalesce(
            if(has_one_date, max(started_at), null), max(filed_at), max(started_at)
        ) as published_at,
        -- With its numbers padded, v10 comes after v9.
        regexp_replace(
            regexp_replace(source_path, '\d+', '000000000000\0', 'g'), '0*(\d{12})', '\1', 'g'
        ) as sort_name,
        not has_one_date and max(filed_at) is null as is_dated_by_last_row,
        list(distinct version) as versions
    from held
    where board is not null
    group by all
),

-- An overwriting that does not move the date on is a correction, and no further edition.
editions as (
    select
        *,
        row_number() over in_order as edition,
        lead(versions) over in_order as next_versions,
        lag(source_path) over in_order as previous_path,
        lag(published_at) over in_order as previous_at,
        lag((arrived_in, sort_name)) over in_order > (arrived_in, sort_name) as arrived_earlier
    from dated as own
    where not exists (
        from dated as later
        where later.board = own.board and later.source_path = own.source_path
            and later.snapshot_number > own.snapshot_number and (
                later.published_at < own.published_at
                or (later.published_at = own.published_at and later.has_one_date)
            )
    )
    window in_order as (
        partition by board order by published_at nulls first, arrived_in, sort_name, source_path
    )
),

members as materialized (
    select held.*, editions.* exclude (board, source_path, snapshot_number, state, arrived_in)
    from held
    inner join editions using (board, source_path, snapshot_number)
),

last_of_versions as (
    select board, benchmark, version, max(edition) as edition
    from members where version <> '' group by all
)

select
    board,
    edition,
    published_at::date as date,
    coalesce(previous_path <> source_path, false) and coalesce(
        (is_dated_by_last_row and arrived_earlier) or (
            previous_at::date = published_at::date
            and previous_at in (published_at, published_at::date)
        ),
        true
    ) as is_order_guessed,
    -- A new version, of the benchmark or of the whole board, takes nothing from the old one.
    (board, benchmark, version, edition) in (
        select (board, benchmark, version, edition) from last_of_versions
    ) and (
        (board, benchmark, edition + 1) in (
            select (board, benchmark, edition) from members where version <> ''
        )
        or coalesce(not list_has_any(next_versions, list_append(versions, '')), false)
    ) as ends_version,
    run_id,
    source_path,
    supplied,
    arrived_in,
    reading_id,
    reader,
    reader_version,
    sha256 as source_sha256,
    snapshot_number as read_in,
    n_attempts,
    n_items,
    item_set_hash,
    prompt_set_hash
from members as own
order by board, edition, run_id
