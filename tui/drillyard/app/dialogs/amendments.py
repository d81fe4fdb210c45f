"""Changing the past: the new line, and what would be different today, before anything is done."""

from functools import partial

from drillyard.app.context import ScreenContext
from drillyard.app.dialogs.dialog import Issuer
from drillyard.app.dialogs.prompt import Prompt
from drillyard.app.dialogs.question import Confirmation
from drillyard.commands.amend import LINE
from drillyard.commands.declaration import Invocation
from drillyard.commands.past.outcome import in_words


async def offer_amendment(context: ScreenContext, issuer: Issuer, title: str, invocation: Invocation) -> None:
    """One that would be refused is refused here, and any dialog stays open."""
    amendment = await context.session.preview_amendment(invocation)
    lines = in_words(amendment, is_done=False)
    offer = Confirmation(title, lines, "Change the past", partial(issuer.issue, invocation))
    await context.app.open_dialog(offer)


class StepPrompt(Prompt):
    """The prompt, for a line that takes a place in history."""

    def __init__(
        self, context: ScreenContext, issuer: Issuer, title: str, amend: Invocation, line: str
    ) -> None:
        """`amend` lacks only its line."""
        super().__init__(context, issuer, title, "Preview")
        self._screens = context
        self._amend = amend
        self.input.put(line)

    async def run_line(self, text: str) -> None:
        command, arguments = self._amend
        invocation = command.invoked_with({**arguments.texts, LINE.key: text})
        await offer_amendment(self._screens, self._issuer, f"{self._title}: {text}", invocation)
