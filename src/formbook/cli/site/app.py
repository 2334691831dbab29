"""What the site's commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

DEFAULT_DATA = Path("formbook-data")
Data = Annotated[
    Path, Parameter(metavar="DIR", env_var="FORMBOOK_DATA", help="The site's data folder.")
]

site = App(name="site", help="Look after a site's data: import, back up, publish and more.")
