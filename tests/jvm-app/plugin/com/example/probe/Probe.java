package com.example.probe;

import android.app.Application;

public final class Probe {
    private static int runs;

    public static String run(Application context, String word) {
        return context.getPackageName() + " " + word + " " + ++runs;
    }
}
