"""The /campaign command, which each subcommand joins."""

from bot.commands.action import Group

campaign = Group("campaign", "Start a campaign and look after it")
