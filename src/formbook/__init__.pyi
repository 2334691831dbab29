from .analysis.evaluation import Evaluation as Evaluation
from .analysis.evaluation import Score as Score
from .analysis.simulation import Simulation as Simulation
from .analysis.simulation import simulate as simulate
from .engine.ratings import Ratings as Ratings
from .errors import InputError as InputError
from .library import evaluate as evaluate
from .library import rate as rate
from .library import tune as tune
from .matches import Matches as Matches
from .matches import Skipped as Skipped
from .reading.read import read as read
from .systems.elo import Elo as Elo
from .systems.explanation import Explanation as Explanation
from .systems.explanation import Step as Step
from .systems.fibs import Fibs as Fibs
from .systems.form import Form as Form
from .systems.glicko import Glicko as Glicko
from .systems.glicko2 import Glicko2 as Glicko2
from .systems.pairwise import Pairwise as Pairwise
from .systems.parameters import parameter as parameter
from .systems.rating import Rating as Rating
from .systems.system import Chances as Chances
from .systems.system import System as System
from .systems.trueskill import TrueSkill as TrueSkill
from .systems.weng_lin import WengLin as WengLin

__version__: str
