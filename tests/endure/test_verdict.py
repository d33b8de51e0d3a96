"""Each rule of `./dev endure` passes what it should, and fails the rest."""

import unittest
from collections.abc import Callable

import verdict
from process import Usage


def growth(sample: Callable[[int], Usage]) -> list[str]:
    return list(verdict.growth("keeper", [sample(act) for act in range(300)]))


def losses(saved: int, *outputs: str) -> list[str]:
    deeds = verdict.confirmed_deeds(("ann", said) for said in outputs)
    return list(verdict.losses(deeds, f"ann: {saved} deeds, 0 deaths\n"))


class Verdict(unittest.TestCase):
    def assert_one(self, breaches: list[str], words: str) -> None:
        self.assertEqual(len(breaches), 1, breaches)
        self.assertIn(words, breaches[0])

    def test_warming_up_is_not_growth(self) -> None:
        self.assertEqual(growth(lambda act: Usage(50 * min(act, 100), min(act, 9), 3)), [])

    def test_a_passing_peak_is_not_growth(self) -> None:
        self.assertEqual(growth(lambda act: Usage(9000, 9, 4) if act > 290 else Usage(1, 1, 1)), [])

    def test_a_kilobyte_an_act_is_growth(self) -> None:
        self.assert_one(growth(lambda act: Usage(5000 + act, 7, 3)), "memory_kb grew")

    def test_one_descriptor_or_thread_is_growth(self) -> None:
        self.assert_one(growth(lambda act: Usage(5000, 7 + (act > 220), 3)), "descriptors grew")
        self.assert_one(growth(lambda act: Usage(5000, 7, 3 + (act > 220))), "threads grew")

    def test_a_killed_player_may_not_have_heard_of_a_deed(self) -> None:
        self.assertEqual(losses(4, "deed 1: a\n", "committed 3: b\n"), [])

    def test_a_number_given_out_twice_is_a_loss(self) -> None:
        self.assert_one(losses(2, "deed 1: a\ndeed 2: b\n", "deed 2: c\n"), "and then deed 2")

    def test_a_save_that_is_behind_is_a_loss(self) -> None:
        self.assert_one(losses(1, "deed 1: a\ncommitted 2: b\n"), "the save has 1")

    def test_a_game_that_stood_still_fails(self) -> None:
        self.assert_one(losses(0, ""), "no deed")
        self.assert_one(list(verdict.slowness(4000, 100)), "4000 ticks of 6000")
        self.assertEqual(list(verdict.slowness(5000, 100)), [])

    def test_errors_faults_and_a_watcher_that_hosts_are_complaints(self) -> None:
        for line in ("10:57:43.579 store: error: full", "fault: adrift", "hosting"):
            self.assertEqual(len(list(verdict.complaints("watcher", f"a\n{line}\nb\n"))), 1, line)
        self.assertEqual(list(verdict.complaints("keeper", "hosting\n")), [])


if __name__ == "__main__":
    unittest.main()
