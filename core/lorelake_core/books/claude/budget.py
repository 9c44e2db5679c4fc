"""A cap that holds while requests are in flight."""

import threading


class CapReachedError(Exception):
    def __init__(self, needed_usd: float) -> None:
        super().__init__(needed_usd)
        self.needed_usd = needed_usd


class Budget:
    """A spending cap. Each request reserves its highest possible cost before it is sent, and settles afterwards."""

    def __init__(self, cap_usd: float, spent_usd: float) -> None:
        self.left_usd = cap_usd - spent_usd
        self._in_flight = 0
        # Serves waiters one at a time, or smaller requests for later books would keep slipping past.
        self._turn = threading.Lock()
        self._settled = threading.Condition()

    def reserve(self, most_usd: float) -> None:
        """Set money aside, waiting for requests in flight if need be. Raises CapReachedError if it cannot fit."""
        with self._turn, self._settled:
            self._settled.wait_for(lambda: most_usd <= self.left_usd or not self._in_flight)
            if most_usd > self.left_usd:
                raise CapReachedError(most_usd)
            self.left_usd -= most_usd
            self._in_flight += 1

    def settle(self, most_usd: float, spent_usd: float) -> None:
        with self._settled:
            self.left_usd += most_usd - spent_usd
            self._in_flight -= 1
            self._settled.notify_all()
