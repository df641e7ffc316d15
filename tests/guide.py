"""The code of docs/changing-a-model.md, and the overrides that name its classes."""

import re

from tests.runs import ROOT

PAGE = (ROOT / "docs/changing-a-model.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"Save this as `(\w+\.py)`.*?```python\n(.*?)```", PAGE, re.DOTALL))
CRF, WEIGHTED = (re.search(rf"baseline._target_={name}\.\w+", PAGE)[0] for name in ("crf", "weighted"))
