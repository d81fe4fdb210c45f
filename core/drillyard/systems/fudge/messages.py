"""What Fudge's rules write in the log, and their reasons."""

from drillyard.base.messages import Template

RISES = Template("fudge.rises", "{skill} rises to {level}.")
TASK_POINTS = Template(
    "fudge.task-points", "{result:+} brings the task points to {points}, of {needed} needed."
)
EXTRA_ROLL = Template("fudge.extra-roll", "A natural +4 earns one more roll.")
BUYS = Template("fudge.buys", "Buys {skill} at {level} for {price:count point}.")

LEGENDARY = Template("fudge.legendary", "{skill} is Legendary, and cannot be trained further.")
TEACHER_LACKS = Template("fudge.teacher-lacks", "{teacher} needs {skill} on the sheet to teach this.")
TEACHER_NO_BETTER = Template(
    "fudge.teacher-no-better", "{teacher} is no better at {skill} than {student}. Find a better teacher."
)
WOUNDED = Template("fudge.wounded", "{student} is wounded. It goes on once wounded=no.")
_HOPELESS = (
    "No roll could succeed: the learning rate is {rate:+} and must be {least:+}. "
    "A better teacher, an aid or a school would help"
)
HOPELESS = Template("fudge.hopeless", _HOPELESS + ".")
HOPELESS_HINDERED = Template(
    "fudge.hopeless-hindered", _HOPELESS + ", or lifting a hindrance ({hindrances})."
)
