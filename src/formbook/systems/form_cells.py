"""Where Form keeps each figure in a state."""

from formbook.systems.lineup import State

# The player's own. The rating is class plus form. DUE is a change that their last match foretold
# and that their next takes in. HOME is how much more than others they feel the ground.
RATING, VARIANCE, EXPERIENCE, FORM, COVARIANCE, FORM_VARIANCE, MATCHES, DUE, HOME = range(9)
# The match at hand, as in `occasion_of`.
OCCASION = 9
GROUND, LEAD, TOTAL = range(9, 12)
# The player in its context. FAMILIAR counts their matches there, and is below 0 if it has none.
CONTEXT = 12
OFFSET, OFFSET_VARIANCE, FAMILIAR = range(12, 15)
# A copy of what all players share: the newcomers' level, the first side's advantage and the
# variance of margins, and the counts of matches behind them.
POOL = 15
SEEN, LEVEL, ADVANTAGE, HOSTED, NOISE, SCORED = range(6)

NO_CONTEXT: State = (0.0, 0.0, -1.0)
NEW_POOL: State = (0.0,) * 6
