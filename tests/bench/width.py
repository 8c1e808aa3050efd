"""Every command, button, form and autocomplete, on campaigns of different sizes."""

import gc
import inspect
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from itertools import product
from statistics import median

from bot.commands.action import Group
from bot.messages.pages import chunks
from cogs import COGS
from tests.bench.cast import LARGE, SMALL, TENFOLD
from tests.bench.figures import against, heading, percentile, print_table
from tests.bench.generating import generated
from tests.bench.jobs import JOBS, Neighbour, run_jobs
from tests.bench.play import AUTOCOMPLETE, BUTTON, COMMAND, FORM, QUESTION, Key
from tests.bench.scenes import SCENES, full_house
from tests.bench.stolen import watch_stolen
from tests.support.actions import ACTIONS

BILL = (SCENES, (full_house,))
STINT = 25  # Rounds, after which the campaign is put back, so that playing does not make a small one large.
MOST_STOLEN = 0.005  # Of the cores' time, in a calm round.
MOST_TRIES = 3  # Times the rounds that were asked for.
SLOWEST_SHOWN = 8
COLUMNS = ("p50", "p99", "p99 in bot", "CPU")
ALWAYS_ASK = {"npc remove", "campaign delete", "forget-me"}  # A button then does the work.


def everything():
    """What there is to time, from the registry."""
    declared = [each for cog in COGS for each in cog.slash]
    commands = {action for each in declared for action in (each.actions if isinstance(each, Group) else [each])}
    for name, action in ACTIONS.items():
        yield Key(name, COMMAND, QUESTION * (name in ALWAYS_ASK)) if action in commands else Key(name, BUTTON)
        if "Form" in str(inspect.signature(action.handler).return_annotation):
            yield Key(name, FORM)
        if action in commands:
            yield from (
                Key(name, AUTOCOMPLETE, each.name) for each in action.parameters.values() if each.option.suggests
            )


def is_job(key):
    return key.action in JOBS and key.way != AUTOCOMPLETE and key.case not in (QUESTION, "a new campaign")


class Timings:
    """All that is measured on one campaign."""

    def __init__(self, play):
        self.play, self.neighbour = play, Neighbour(play.stage)
        self.samples, self.cold, self.syncs = defaultdict(list), [], []
        self.calm = defaultdict(list)  # The samples from rounds that the host left alone.
        self.calm_rounds = Counter()
        self.resident = self.too_large = None

    def untimed(self, rounds, jobs):
        wanted = {key: jobs if is_job(key) else rounds for key in everything()}
        return [str(key) for key, count in wanted.items() if len(self.samples.get(key, ())) < count]

    def ms(self, key, percent):
        return percentile([sample.seconds for sample in self.samples[key]], percent) * 1e3

    def in_bot_ms(self, key, percent):
        return percentile([sample.in_bot for sample in self.samples[key]], percent) * 1e3

    def cpu_ms(self, key):
        return median(sample.cpu for sample in self.samples[key]) * 1e3

    def row(self, key):
        return self.ms(key, 50), self.ms(key, 99), self.in_bot_ms(key, 99), self.cpu_ms(key)

    async def restart(self):
        """The neighbour goes first, so what is cold for the first command is the campaign and not the process."""
        play = self.play
        play.samples = None
        await play.stage.afresh()
        await self.neighbour.sit()
        self.cold.append((await play.me("chain roll", target=play.mate.name)).seconds * 1e3)

    async def round(self, scenes, *, counted=True):
        play = self.play
        taken, stolen = play.record(), watch_stolen()
        play.turn_to(play.cast.chance.choice(play.cast.pcs))
        for scene in scenes:
            await scene(play)
            self.syncs.append(play.stage.bare_sync() * 1e3)
        if counted:
            is_calm = stolen() <= MOST_STOLEN
            self.calm_rounds[scenes] += is_calm
            for key, samples in taken.items():
                self.samples[key] += samples
                self.calm[key] += samples * is_calm
        play.stage.let_go()
        gc.collect()

    async def jobs(self):
        await self.restart()
        self.play.turn_to(self.play.cast.chance.choice(self.play.cast.pcs))
        self.play.record(self.samples)
        self.play.stage.patience = 15 * 60  # As long as Discord waits for a deferred answer.
        self.too_large = await run_jobs(self.play, self.neighbour)


async def measure(sizes, seed, rounds, jobs, tries=1):
    """The campaigns take turns, each in a process of its own, so that a busy moment slows them alike.

    With more `tries`, it plays on until so many `rounds` have been calm, or it has played that many times as many.
    """
    async with AsyncExitStack() as stack:
        timings = [Timings(await stack.enter_async_context(generated(size, seed))) for size in sizes]
        for stint in chunks(range(rounds * tries), STINT):
            if all(each.calm_rounds[scenes] >= rounds for each in timings for scenes in BILL):
                break
            for each in timings:
                await each.restart()
                await each.round(SCENES, counted=False)
            for scenes, _, each in product(BILL, stint, timings):
                if each.calm_rounds[scenes] < rounds:
                    await each.round(scenes)
            for each in timings:
                each.resident = each.play.stage.resident()
                await each.play.stage.stop()
        for each in timings:
            for _ in range(jobs):
                await each.jobs()
            await each.play.stage.stop()
        return timings


async def width(seed, rounds, jobs):
    small, large = both = await measure((SMALL, LARGE), seed, rounds, jobs, MOST_TRIES)
    if untimed := small.untimed(rounds, jobs) + large.untimed(rounds, jobs):
        raise SystemExit(f"Too few successes to time: {', '.join(dict.fromkeys(untimed))}.")
    heading(f"Width: ms from sending to the answer, over at least {rounds} successes each")
    keys = _compared(small, large)
    for each in both:
        _print_tails(each, keys, rounds)
    syncs = small.syncs + large.syncs
    print(
        f"{'':8}a bare write and sync between scenes: p50 {percentile(syncs, 50):.2f}, p99 {percentile(syncs, 99):.2f}"
    )
    growth = {key: large.ms(key, 50) / small.ms(key, 50) for key in keys if _is_on_one_pc(key)}
    worst = max(growth, key=growth.get)
    against(f"large ÷ small for an action on one PC, worst in {worst}", growth[worst], at_most=2)
    against(f"first command on the cold large campaign, worst of {len(large.cold)}, ms", max(large.cold), at_most=50)


async def growth(seed, rounds, jobs):
    large, tenfold = await measure((LARGE, TENFOLD), seed, rounds, jobs)
    heading(f"Growth: ms from sending to the answer, over at least {rounds} successes each")
    ratios = {key: tenfold.ms(key, 50) / large.ms(key, 50) for key in _compared(large, tenfold)}
    worst = max(ratios, key=ratios.get)
    against(f"tenfold ÷ large in time, worst in {worst}", ratios[worst], at_most=10)
    against("tenfold ÷ large for the cold first command", median(tenfold.cold) / median(large.cold), at_most=10)
    memory = f"tenfold ÷ large in resident MiB, {tenfold.resident:.0f} ÷ {large.resident:.0f}"
    against(memory, tenfold.resident / large.resident, at_most=10)


def _print_tails(timings, keys, rounds):
    calm = min(timings.calm_rounds[scenes] for scenes in BILL)
    for which, samples in {"all rounds": timings.samples, f"{calm} calm rounds": timings.calm}.items():
        if not all(samples[key] for key in keys):
            print(f"{'':8}The host left no round alone, of {rounds * MOST_TRIES}.")
            continue
        inside = {key: [sample.in_bot * 1e3 for sample in samples[key]] for key in keys}
        p99s = {key: percentile(times, 99) for key, times in inside.items()}
        against(f"worst p99 in the bot, {timings.play.size.name}, over {which}, ms", max(p99s.values()), at_most=5)
        whole = median(percentile([sample.seconds * 1e3 for sample in samples[key]], 99) for key in keys)
        print(f"{'':8}the median p99 is {median(p99s.values()):.2f} in the bot, and {whole:.2f} from sending")
        print(f"{'':8}{sum(p99 >= 5 for p99 in p99s.values())} of {len(keys)} are 5 or over in the bot. The slowest:")
        for key in sorted(keys, key=p99s.get, reverse=True)[:SLOWEST_SHOWN]:
            print(f"{'':12}{key}: p50 {median(inside[key]):.2f}, p99 {p99s[key]:.2f}, of {len(inside[key])}")


def _is_on_one_pc(key):
    return "character" in ACTIONS[key.action].parameters and key.case not in ("everyone", "all at once")


def _compared(lesser, greater):
    """Print every timing, the dearest last, and return the keys of all but the jobs."""
    both = (lesser, greater)
    keys = sorted((key for key in greater.samples if not is_job(key) and key in lesser.samples), key=greater.cpu_ms)
    print_table(
        ("", "samples", *(f"{each.play.size.name} {what}" for each in both for what in COLUMNS), "p50 ÷"),
        *(
            (
                key,
                len(greater.samples[key]),
                *(figure for each in both for figure in each.row(key)),
                greater.ms(key, 50) / lesser.ms(key, 50),
            )
            for key in keys
        ),
    )
    for each in both:
        print_table(
            (f"Jobs when {each.play.size.name}", "samples", "median", "worst", "another table's worst"),
            *(
                (key, len(samples), each.ms(key, 50), each.ms(key, 100), each.neighbour.waits[key.action] * 1e3)
                for key, samples in each.samples.items()
                if is_job(key)
            ),
        )
        if each.too_large:
            print(f"Refused: {each.too_large}\n")
    return keys
