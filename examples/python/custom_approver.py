"""Ask at the terminal before anything riskier than a tap."""

import android_ctl


def ask(request: android_ctl.ApprovalRequest) -> bool:
    return input(f"{request}\nAllow? [y/N] ").strip() == "y"


with android_ctl.connect("virtual", policy={"safety": "confirm"}, approver=ask) as device:
    try:
        print(f"cleared ({device.clear_data('com.example.shop').verification})")
    except android_ctl.errors.DeniedError as error:
        print(f"{error.code}: {error}")
