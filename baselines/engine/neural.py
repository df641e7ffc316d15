"""The two methods by which a subclass changes a neural baseline. An ONNX export imports no torch here."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from baselines.core.errors import UserError

if TYPE_CHECKING:
    from baselines.engine.models.changed import ChangedNetwork

ADDED = "added.safetensors"  # the weights that a subclass adds. It marks a changed network, even if empty.
IGNORED = -100  # a target that no loss counts, such as padding


class Neural:
    """A second base class, for a baseline whose `network` and `loss` a subclass may replace."""

    module: Any  # what `network` gave
    __changed: "ChangedNetwork | None" = None

    def network(self) -> Any:
        """Give the torch module that trains and predicts. It is built again on loading and for new labels.

        A subclass takes `super().network()`, adds or replaces parts, and keeps its inputs and outputs.
        The weights that it adds are trained, saved and loaded with the others.
        """
        return self.__offered

    def loss(self, logits: Any, targets: Any) -> Any:
        """Give the sum of a batch's losses, never their mean. This one is the cross-entropy.

        `logits` is (…, labels). `targets` is (…) with -100 as padding, or has a weight for each label.
        """
        from torch.nn.functional import cross_entropy

        return cross_entropy(logits.flatten(0, -2), targets.flatten(0, logits.ndim - 2), reduction="sum")

    @property
    def _changes_network(self) -> bool:
        return type(self).network is not Neural.network

    def _build_network(self, ours: Any) -> Any:
        """Make `module` for training. What a loaded one has learned is kept, where it still fits."""
        earlier = self.__changed and self.__changed.learned()
        self.__build(ours, is_trained=earlier is not None)
        if self.__changed and earlier:
            self.__changed.take(earlier)
        return self.module

    def _load_network(self, ours: Any, folder: Path | None) -> Any:
        """Make `module` of trained weights. With no `folder`, they were trained elsewhere."""
        file = folder / ADDED if folder and (folder / ADDED).exists() else None
        self.__build(ours, is_trained=True)
        if self.__changed:
            self.__changed.load(file)
        elif file:
            raise UserError(
                f"{folder} has a changed network, which {type(self).__name__} does not build. "
                "Use the class that it was trained with."
            )
        return self.module

    def _save_network(self, folder: Path) -> None:
        """Save what a subclass adds. The baseline saves its own network as ever."""
        if self.__changed:
            self.__changed.save(folder / ADDED)

    def _require_onnx_form(self) -> None:
        if self._changes_network:
            raise UserError(
                f"{type(self).__name__} changes the network, and so has no ONNX form. "
                "Export it without format=onnx. precision=int8 and precision=fast need no ONNX."
            )

    def _runs_in_torch(self, folder: Path) -> bool:
        """Tell whether a saved folder has weights, and no ONNX graph in their place."""
        from baselines.engine.onnx.models import is_converted

        if is_converted(folder):
            self._require_onnx_form()
        return not is_converted(folder)

    def __build(self, ours: Any, *, is_trained: bool) -> None:
        from baselines.engine.models.changed import ChangedNetwork

        def change(offered: Any) -> Any:
            self.__offered = offered
            return self.network()

        if self._changes_network:
            self.__changed = ChangedNetwork(ours, change, type(self).__name__, is_trained=is_trained)
        self.module = self.__changed.module if self.__changed else change(ours)
