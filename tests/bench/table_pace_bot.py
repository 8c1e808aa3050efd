"""The baseline at a table's pace: stock discord.py, which stores nothing and answers at once."""

import os

import discord
from discord import app_commands, ui

client = discord.Client(intents=discord.Intents.default())
tree = app_commands.CommandTree(client)


class Form(ui.Modal, title="Form"):
    words = ui.Label(text="Words", component=ui.TextInput(custom_id="words"))

    async def on_submit(self, interaction: discord.Interaction) -> None:
        await interaction.response.send_message("Sent.")


class Buttons(ui.View):
    @ui.button(label="Press")
    async def press(self, interaction: discord.Interaction, _: ui.Button) -> None:
        await interaction.response.edit_message(content="Pressed.")


async def names(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name="Bo", value="Bo")]


@tree.command()
@app_commands.autocomplete(target=names)
async def heat(interaction: discord.Interaction, target: str) -> None:
    await interaction.response.send_message(target, view=Buttons(timeout=None))


@tree.command()
async def form(interaction: discord.Interaction) -> None:
    await interaction.response.send_modal(Form())


client.setup_hook = tree.sync
client.run(os.environ["DISCORD_TOKEN"])
