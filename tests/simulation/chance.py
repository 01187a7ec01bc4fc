"""How often each thing goes wrong in one run, and how often it did."""

from collections import Counter

# At most this often: to a call of the store, to a message, or to a command.
_AT_MOST = {
    "store refuses": 0.02,
    "store reply lost": 0.03,
    "store write lands late": 0.01,
    "store slow": 0.02,
    "hint lost": 0.3,
    "connection dropped": 0.004,
    "message delayed": 0.02,
    "line full": 0.02,
    "request lost": 0.05,
    "response lost": 0.05,
    "command repeated": 0.06,
    "op_id reused": 0.01,
    "calculator slow": 0.03,
}


class Chance:
    """Each run leaves some faults out altogether, because one kind can mask another."""

    def __init__(self, rng=None):
        self.rng, self.happened, self.longest_s = rng, Counter(), 0
        self._rates = {}
        for fault, most in _AT_MOST.items() if rng else ():
            self._rates[fault] = most * rng.random() if rng.random() < 0.75 else 0

    def __call__(self, fault):
        if (rate := self._rates.get(fault)) and self.rng.random() < rate:
            self.happened[fault] += 1
            return True
        return False

    def delay(self, mean_s, slow):
        if not self.rng:
            return 0
        delay_s = self.rng.expovariate(1 / (mean_s * (50 if self(slow) else 1)))
        self.longest_s = max(self.longest_s, delay_s)
        return delay_s

    def calm(self):
        self._rates = {}


FAULTS = tuple(_AT_MOST)
