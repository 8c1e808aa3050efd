"""The house rules for relationship dice in /campaign settings."""

from bot.commands.options import Number, Pick
from bot.commands.settings import Setting
from rules.relationships.house_rules import MAX_POINTS, MAX_SCORE, USUAL_TOP_SCORE, DiceRules, Keep, RollAt

SETTINGS = (
    Setting(DiceRules, "roll_at", "Relationships roll at", Pick("Roll as a session ends or starts, or at a GM's call")),
    Setting(DiceRules, "keep", "Dice kept", Pick("How many 5s and 6s a player holds")),
    Setting(
        DiceRules, "starting_points", "Starting points", Number("A new character's relationship points", 1, MAX_POINTS)
    ),
    Setting(DiceRules, "top_score", "Top score", Number("A relationship's highest score", USUAL_TOP_SCORE, MAX_SCORE)),
)
PRESETS = {"13th Age style": {"roll_at": RollAt.START, "keep": Keep.ALL}}
