site_name: hexwar
site_description: Write hex wargames as plugins, play them headless, and compare rule variants.
use_directory_urls: false
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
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
  - Quick start: index.md
  - Using hexwar:
      - Concepts: concepts.md
      - Command line: cli.md
      - Bots: bots.md
      - The default player: player.md
      - Learning environments: learning.md
      - Variants and your own data: variants.md
      - Borrowing rules between games: parts.md
      - Records: records.md
      - Playing in a browser: table.md
      - Watching a game: replay.md
  - The lab:
      - Comparing rules: lab.md
      - Analysing a design: analyse.md
      - Starting from a position: positions.md
      - The search bot: search.md
      - Tournaments: tournaments.md
      - Exact odds: odds.md
      - A worked study: study.md
  - Games:
      - Crusader: games/crusader_scs.md
      - Shaizar: games/crusader_blocks.md
      - Khamsin: games/khamsin.md
      - Falling Crescent: games/falling_crescent.md
      - The Russo-Turkish War: games/rtw.md
  - Writing a game:
      - Tutorial: tutorial.md
      - Add a rule: howto/rule.md
      - Add a phase: howto/phase.md
      - Hide units: howto/hidden.md
      - Add cards: howto/cards.md
      - Write a variant: howto/variant.md
      - Write a bot: howto/bot.md
      - Recipes: howto/recipes.md
      - Write a scenario: scenarios.md
      - The game file: game-file.md
      - Mechanisms: mechanisms.md
      - The stock rules: stock.md
      - A game in Python: writing.md
      - Plugins and add-ons: plugins.md
  - Authors' tools:
      - Importing and checking maps: maps.md
      - Debugging and testing: debugging.md
  - Reference:
      - What is public: compatibility.md
      - Data files: data.md
      - Limits: limits.md
      - Running games: api.md
      - Writing games: authoring-api.md
      - Every shared rule: shared_rules.md
      - Architecture: architecture.md
      - Performance: performance.md
