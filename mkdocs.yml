site_name: hexwar
site_description: Write hex wargames as plugins, play them headless, and compare rule variants.
use_directory_urls: false
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
extra_css: [manual.css]
hooks: [docs/generate.py]
exclude_docs: |
  *.py
  __pycache__/
validation:
  anchors: warn
  nav:
    omitted_files: warn
not_in_nav: games/*_rules.md
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: false
            show_root_heading: false
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false
            inherited_members: true
nav:
  - Get started:
      - Overview: index.md
      - Install hexwar: install.md
      - Concepts: concepts.md
  - Write a game:
      - Tutorial: tutorial.md
      - Add a rule: howto/rule.md
      - Add a phase: howto/phase.md
      - Hide units: howto/hidden.md
      - Add cards: howto/cards.md
      - Recipes: howto/recipes.md
      - Assemble a game from parts: writing.md
      - Import and check a map: maps.md
      - Write a scenario: scenarios.md
      - Teach the bot your game: howto/bot.md
      - Ship a variant: howto/variant.md
      - Test and debug a game: debugging.md
      - Package a plugin: plugins.md
  - Run games:
      - Run a game: running.md
      - Run many games: lab.md
      - Save and resume games: records.md
      - Watch a game: replay.md
      - Start from a position: positions.md
      - Play in a browser: table.md
      - Play at the terminal: terminal.md
      - The default player: player.md
      - The search bot: search.md
      - Write a bot: bots.md
      - Hold a tournament: tournaments.md
      - Train a bot: learning.md
  - Compare rule variants:
      - Compare rules: compare.md
      - Write a variant: variants.md
      - Borrow rules between games: parts.md
      - Balance a game: sweep.md
      - Analyse a design: analyse.md
      - Calculate exact odds: odds.md
      - Use your own data: own-data.md
      - A worked study: study.md
  - The bundled games:
      - Crusader: games/crusader_scs.md
      - Shaizar: games/crusader_blocks.md
      - Khamsin: games/khamsin.md
      - Falling Crescent: games/falling_crescent.md
      - The Russo-Turkish War: games/rtw.md
  - Reference:
      - Glossary: glossary.md
      - Commands: cli.md
      - The game file: game-file.md
      - Mechanisms: mechanisms.md
      - The stock rules: stock.md
      - Every shared rule: shared_rules.md
      - Data files: data.md
      - Python for writing games: authoring-api.md
      - Python for running games: api.md
      - Statistical methods: statistics.md
      - Performance: performance.md
      - Size limits: limits.md
      - Compatibility: compatibility.md
  - Work on hexwar:
      - Contribute: contributing.md
      - Architecture: architecture.md
