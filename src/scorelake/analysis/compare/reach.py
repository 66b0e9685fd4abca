"""How far a comparison reaches: to further runs, and to further clusters of items."""

from dataclasses import replace

from scorelake.analysis.compare.facts import Analysis, Caveat
from scorelake.analysis.differences import particular_changes
from scorelake.analysis.run_noise import BorrowedNoise, unlike_repeats
from scorelake.stats.effects import Effect, from_residuals, with_run_noise, without_items
from scorelake.stats.planning import is_mostly_run_noise

ITEM_TERMS = ("removed", "added", "edited")


def with_noise_and_reach(analysis: Analysis, borrowed: BorrowedNoise) -> Analysis:
    terms, noise = analysis.terms, borrowed.noise
    if noise:
        if analysis.bridges:
            fewest = min(each.n_runs for each in (analysis.old, analysis.new, *analysis.bridges))
            noise = noise.between(fewest, fewest)
        noisy = terms.mapped(lambda effect: with_run_noise(effect, noise))
        of_four_runs = replace(noise, factor=2 * noise.factor)
        terms = replace(
            noisy,
            **{name: getattr(terms, name) for name in ITEM_TERMS},
            interaction=terms.interaction and with_run_noise(terms.interaction, of_four_runs),
        )
    analysis = replace(analysis, terms=terms)
    if terms.judged is None or terms.judged.p_value is None:
        return analysis
    of_noise = Caveat("unknown_run_noise")
    if borrowed.noise:
        spread = borrowed.noise.run_variance**0.5
        of_noise = Caveat("run_noise", size=spread, repeats=borrowed.groups)
    caveats = [*about_clusters(terms.judged), of_noise]
    if is_mostly_run_noise(terms.judged) and (
        runs := unlike_repeats(analysis.evidence, borrowed.groups, analysis.new)
    ):
        caveats.append(Caveat("unlike_repeats", runs=runs, changes=particular_changes(*runs)))
    caveats += (Caveat("outage", side, size=size) for side, size in borrowed.outages.items())
    return analysis.with_caveats(caveats)


def about_clusters(effect: Effect) -> list[Caveat]:
    """Where they are held fixed, with the effect as it would be for new ones."""
    fixed = [part.clusters for part in effect.residuals if part.are_clusters_fixed]
    if not fixed:
        return []
    n_clusters = sum(len(set(clusters.tolist())) for clusters in fixed if clusters is not None)
    sampled = without_items(from_residuals(effect, keeps_fixed=False))
    return [Caveat("fixed_clusters", n=n_clusters, effect=sampled)]
