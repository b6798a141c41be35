import gc
import threading
import weakref

import numpy as np
import pytest

from viz.window.model.worker import Watch, Worker


def test_work_that_is_given_up_is_freed_without_the_collector(qtbot):
    worker, watch, made, renewed = Worker(), Watch(), [], threading.Event()
    progress = watch.renew()

    def work():
        large = np.zeros(10)
        made.append(weakref.ref(large))
        renewed.wait()
        progress(1, 2)

    gc.disable()
    try:
        worker.submit(work, pytest.fail, pytest.fail)
        watch.renew()
        worker.abandon()
        renewed.set()
        qtbot.waitUntil(lambda: bool(made) and made[0]() is None)
    finally:
        gc.enable()
