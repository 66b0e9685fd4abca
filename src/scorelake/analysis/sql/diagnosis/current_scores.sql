-- The complete headline score that counts for each model, on each benchmark's newest revision.
with newest as (
    select revision_id
    from benchmark_revisions
    qualify row_number() over (partition by benchmark order by is_newest desc, position desc) = 1
),

counted as (
    select *, if(higher_is_better is false, -value, value) as merit
    from model_scores
    semi join newest using (revision_id)
    where is_headline and is_chosen and not is_partial
)

select *, row_number() over (partition by revision_id order by merit desc, model) as place
from counted
