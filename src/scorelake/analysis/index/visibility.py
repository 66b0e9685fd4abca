"""How much of an index's weight is on tasks that no model can have been trained on."""

import math

from scorelake.analysis.diagnosis.contamination import declared_visibility
from scorelake.analysis.index.leaderboard import Leaderboard, Visibility
from scorelake.lake.settings import PUBLIC_SHARES

LOGGED_SHARES = """
    select revision_id, arg_max(share, recency) from (
        select revision_id, recency,
            try_cast(rtrim(public_share, '%') as double) / if(suffix(public_share, '%'), 100, 1)
                as share
        from runs
    )
    where share between 0 and 1 group by revision_id
"""


def visibility_of(board: Leaderboard) -> Visibility | None:
    """None where nothing says it of any component. A latent index has no weights."""
    shares = _public_shares(board) if board.is_fraction else {}
    known = [(board.all_weights[name], share) for name, share in shares.items()]
    if not known:
        return None
    private = math.fsum(weight * (1 - share) for weight, share in known)
    return Visibility(private, math.fsum(weight * share for weight, share in known))


def _public_shares(board: Leaderboard) -> dict[str, float]:
    """The index file's word comes first, then that of the settings, and then the logs'."""
    tree, tables = board.tree, board.evidence.tables
    logged = dict(tables.execute(LOGGED_SHARES).fetchall())
    of_file = {node.leaf: node.visibility for node in tree.root.walk()}
    shares = {}
    for name in board.all_weights:
        benchmark, leaf = str(tree.rules(name).benchmark), tree.leaves.get(name)
        if declared := of_file[name] or declared_visibility(tables.settings, benchmark):
            shares[name] = PUBLIC_SHARES[declared]
        elif leaf and leaf.revision.revision_id in logged:
            shares[name] = logged[leaf.revision.revision_id]
    return shares
