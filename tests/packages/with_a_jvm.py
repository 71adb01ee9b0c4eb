"""Looking inside an app from Python and Node. It needs a rig of its own, and Java."""

import json
import subprocess

import pytest

import android_ctl
from conftest import ROOT, SHOP, TARGET, run

NODE = """
import { connect } from "android-ctl";
const device = await connect(process.argv[1]);
await device.hookMethod("com.example.shop", ".Prices.round", { returns: 7 });
const source = "return { snake_case = app.call('.Prices', 'round', ...) }";
const { data } = await device.luaExec("com.example.shop", { source, args: [100] });
console.log(JSON.stringify([data.returned, (await device.hookList()).data.items[0].lastArmed !== null]));
await device.hookClear();
await device.close();
"""


def test_values_cross_as_the_language_has_them():
    program, pipe = TARGET / "debug/jvm-app", subprocess.PIPE
    with subprocess.Popen(program, stdin=pipe, stdout=pipe, text=True, bufsize=1) as app:
        serial = app.stdout.readline().strip()
        with android_ctl.connect(serial) as device:
            assert device.hook_method(SHOP, ".Cart.add(String, int)", set_arguments={2: 5}).data.state == "armed"
            # No call of ours is under way meanwhile.
            print("add 1 tea", file=app.stdin)
            assert app.stdout.readline() == "15\n"
            (call,) = device.hook_records().data.items
            assert (call.args, call.returned) == (["tea", 1], 15)
            with pytest.raises(android_ctl.errors.ThrewError):
                device.invoke_method(SHOP, "java.lang.Integer.parseInt", args=["tea"])
            device.hook_clear()
        printed = run("node", "--input-type=module", "--eval", NODE, serial, cwd=ROOT).stdout
        assert json.loads(printed) == [{"snake_case": 7}, True]
