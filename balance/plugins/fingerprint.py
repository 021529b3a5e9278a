"""The fingerprint of the code that plays a game, with that of its plugins."""

from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import AnySimulator
from balance.plugins.folders import is_folder
from balance.plugins.loading import plugins_behind


def fingerprint(simulator: AnySimulator) -> dict[str, str]:
    """A hash of each part of the code that plays. A plugin that is a folder counts whole.

    A plugin's source counts too if its kernels call code that cannot be hashed, such as C.
    """
    code, plugins = simulator.fingerprint(), plugins_behind(simulator.game)
    if folders := sorted(plugin.digest for plugin in plugins if is_folder(plugin)):
        code["plugin's folder"] = digest("".join(folders).encode())
    if plugins and simulator.calls_foreign_code():
        code["plugin"] = digest(repr(sorted(plugin.digest for plugin in plugins)).encode())
    return code
