from threading import Event, Thread

from cos_assets.dagster_turns import inside_dagster, letting_others_in


def test_a_second_run_enters_dagster_only_while_the_first_waits_for_a_child():
    entered = Event()

    def second():
        with inside_dagster():
            entered.set()

    with inside_dagster():
        Thread(target=second, daemon=True).start()
        assert not entered.wait(0.1)
        with letting_others_in():
            assert entered.wait(30)
