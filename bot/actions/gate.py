"""Where interactions come in, and the error boundary around all of them."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import discord
from discord import ui
from msgspec import DecodeError
from msgspec.structs import replace

from bot.actions import responding
from bot.actions.access import Access, admit
from bot.actions.act import Act
from bot.actions.action import ACTIONS, Action
from bot.actions.amending import amended
from bot.actions.drafts import Drafts
from bot.actions.failures import failure_card, report
from bot.actions.origin import Origin, origin_of
from bot.actions.pipeline import perform
from bot.actions.replies import Reply, fitted, view
from bot.messages.cards import Answer, Call, Form, Later
from bot.messages.control_ids import NO_CAMPAIGN, STORED, ControlIds, read_call, split_id
from bot.messages.pages import pages
from bot.messages.wire import form_values
from data import memos
from data.campaigns import OpenCampaign
from data.commits import commit_of
from rules.core.names import tidy
from rules.core.refusal import Refusal

if TYPE_CHECKING:
    from bot.client import Bondkeeper


class Gate:
    def __init__(self, bot: Bondkeeper) -> None:
        self._bot = bot
        self.drafts = Drafts()

    async def command(self, interaction: discord.Interaction, call: Call) -> None:
        await self._answer(origin_of(interaction), call, NO_CAMPAIGN)

    async def control(self, interaction: discord.Interaction) -> None:
        """A button, a menu or a submitted form."""
        origin = origin_of(interaction)
        try:
            campaign, call = await self._decoded(interaction)
        except Exception as error:
            await self.refuse(interaction, error, "a control")
        else:
            await self._answer(origin, call, campaign)

    async def suggest(self, interaction: discord.Interaction, call: Call, focused: str) -> Sequence[str]:
        origin, action = origin_of(interaction), ACTIONS[call.action]
        try:
            campaign = self._campaign_for(origin, action)
            held = await self._bot.campaigns.peek(campaign) if campaign else OpenCampaign(NO_CAMPAIGN)
            act = Act(self._bot, held, call, origin)
            admit(act, action.access)
            labels = action.parameters[focused].option.suggest(act, tidy(str(call.options[focused])))
            return await labels if isinstance(labels, Awaitable) else labels
        except Refusal:
            return ()
        except Exception as error:
            report(error, f"autocomplete for {action.name}")
            return ()

    async def refuse(
        self, interaction: discord.Interaction, error: Exception, doing: str, campaign: int = NO_CAMPAIGN
    ) -> None:
        ids = ControlIds(campaign)
        card = failure_card(error, doing)
        if interaction.type is discord.InteractionType.modal_submit:
            data: Any = interaction.data
            user, key = str(interaction.user.id), str(interaction.id)
            card.controls = [*card.controls, *self.drafts.way_back(user, data["custom_id"], key, form_values(data))]
        reply = Reply(pages(card, ids, self._bot.command_ids))
        await self._keep(ids)
        await responding.deliver(interaction, reply)

    def _campaign_for(self, origin: Origin, action: Action) -> int:
        found = None if action.access is Access.FOUNDER else self._bot.campaigns.at(origin.places)
        return found or NO_CAMPAIGN

    async def _decoded(self, interaction: discord.Interaction) -> tuple[int, Call]:
        data: Any = interaction.data
        try:
            campaign, body = split_id((data.get("values") or [data["custom_id"]])[0])
            if body.startswith(STORED):
                body = await memos.long_call(self._bot.database, campaign, body) or ""
            call = read_call(body)
            action = ACTIONS[call.action]
        except (ValueError, KeyError, DecodeError):
            raise Refusal("That button is too old to use. Run its command again.") from None
        if interaction.type is discord.InteractionType.modal_submit:
            values = form_values(data)
            options = {name: value for name, value in values.items() if name in action.parameters and value}
            answers = {name: tidy(value) for name, value in values.items() if name not in action.parameters}
            call = replace(call, options=call.options | options | ({"answers": answers} if answers else {}))
        return campaign, call

    async def _answer(self, origin: Origin, call: Call, named: int) -> None:
        """`named` is the campaign that a control says it belongs to."""
        interaction, action = origin.interaction, ACTIONS[call.action]
        named = NO_CAMPAIGN if action.access is Access.FOUNDER else named
        campaign = named or self._campaign_for(origin, action)
        # With no campaign, the action gets an empty one. If it fills that, the campaign has the interaction's id.
        ids = ControlIds(interaction.id if action.access is Access.FOUNDER else campaign)
        try:
            async with self._bot.campaigns.hold(campaign or interaction.id) as held:
                if str(interaction.id) in held.interactions:  # Discord may deliver an event twice.
                    return
                held.interactions.append(str(interaction.id))
                act = Act(self._bot, held, call, origin)
                admit(act, action.access, by_control=bool(named))
                handler: Callable[[Act], Answer | Awaitable[Answer]] = amended if call.amends else action.run
                result = await perform(held, act, ids, handler, partial(self._fitted, act, ids))
        except Exception as error:
            await self.refuse(interaction, error, action.name, campaign)
            return
        if isinstance(result, ui.Modal):
            await responding.show(interaction, result)
        elif isinstance(result, Later):
            await self._answer_later(act, result, ids)
        elif (missed := await responding.deliver(interaction, result)) and act.events and ids.campaign:
            await self._bot.courier.redirect(act, result._replace(pages=missed))

    def _fitted(self, act: Act, ids: ControlIds, answer: Answer) -> Reply | ui.Modal | Later:
        if isinstance(answer, Form):
            self.drafts.keep(act.user.id, ids.of(answer.call), answer)
        return fitted(act, ids, answer)

    async def _answer_later(self, act: Act, later: Later, ids: ControlIds) -> None:
        interaction = act.origin.interaction
        if not await responding.defer(interaction, private=not act.call.shared):
            return
        try:
            reply = view(act, await later.work(), ids)
        except Exception as error:
            await self.refuse(interaction, error, act.call.action, ids.campaign)
        else:
            await self._keep(ids)
            await responding.deliver(interaction, reply)

    async def _keep(self, ids: ControlIds) -> None:
        """Store the long calls of a reply that had no commit to carry them."""
        if ids.long_calls:
            commit = commit_of(ids.campaign, discord.utils.utcnow(), long_calls=ids.long_calls)
            try:
                await self._bot.campaigns.committer.write(commit)
            except Exception as error:  # The words of the reply matter more than its buttons.
                report(error, "storing a button")
