"""Press a button of the virtual phone's shop, and report the crash that it causes."""

import android_ctl
from android_ctl.errors import AppFailedError

SHOP = "com.example.shop"

with android_ctl.connect("virtual") as device:
    device.launch_app(SHOP)
    device.find(id="email").fill("a@example.com")
    device.find(id="password").fill("opensesame")
    device.find("Sign in").tap(expect="Welcome")

    try:
        device.find("Check out").tap()
    except AppFailedError as crash:
        print(crash)
    for problem in device.problems(SHOP).data.problems:
        print(problem.kind, "in", problem.process)
        for cause in problem.causes:
            print(f"  {cause.name}: {cause.message}")
