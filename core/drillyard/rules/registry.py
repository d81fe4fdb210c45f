"""Every game system and training method. A system's first method is its default."""

from drillyard.rules.fudge.check import WeeklyCheck
from drillyard.rules.fudge.system import Fudge
from drillyard.rules.fudge.task import LearningTask
from drillyard.rules.gurps.fourth import Bootcamp, HourlyStudy, OnTheJob
from drillyard.rules.gurps.intensive import IntensiveTraining
from drillyard.rules.gurps.quick import QuickLearning
from drillyard.rules.gurps.study import Study
from drillyard.rules.gurps.system import FourthEdition, ThirdEdition
from drillyard.rules.method import Method
from drillyard.rules.odnd.paced import PacedTraining
from drillyard.rules.odnd.research import Research
from drillyard.rules.odnd.system import Odnd
from drillyard.rules.system import System

SYSTEMS: dict[str, System] = {
    system.name: system for system in (ThirdEdition(), FourthEdition(), Fudge(), Odnd())
}

METHODS: tuple[Method, ...] = (
    Study(),
    HourlyStudy(),
    OnTheJob(),
    Bootcamp(),
    QuickLearning(),
    IntensiveTraining(),
    WeeklyCheck(),
    LearningTask(),
    PacedTraining(),
    Research(),
)

METHODS_OF: dict[str, dict[str, Method]] = {
    system: {method.name: method for method in METHODS if system in method.systems} for system in SYSTEMS
}
