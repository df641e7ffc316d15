# `make docs` builds the manual into site/. The site needs nothing from the network.
site_name: shared-task-baselines
strict: true
use_directory_urls: false  # so that the pages also open from the disk

hooks:
  - manual/reference.py
  - manual/repository.py

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # web fonts would come from Google
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

extra_css: [manual.css]

plugins:
  - search:
      separator: '[\s\-,:=.`"/()\[\]]+'  # so that lora_rank finds trainer.lora_rank=8
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: null
            filters: ["!^_", "^__call__$"]
            members_order: source
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true

markdown_extensions:
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # anchors as on GitHub

nav:
  - Start:
      - Overview: index.md
      - participants.md
      - usage.md
      - own-data.md
      - results.md
      - changelog.md
  - Tasks:
      - Named entities: [ner.md, ner-files.md, ner-systems.md]
      - Word senses: [wsi.md, wsi-baselines.md]
      - Linking: [linking.md, linking-files.md]
      - detox.md
      - segmentation.md
      - parsing.md
      - similarity.md
  - Guides:
      - files.md
      - language-models.md
      - tuning.md
      - reports.md
      - serving.md
      - scaling.md
      - machines.md
      - onnx.md
      - performance.md
      - changing-a-model.md
      - extending.md
      - architecture.md
  - Organisers:
      - organisers.md
      - inspect.md
      - leaderboard.md
      - votes.md
  # manual/reference.py adds the section Reference.
