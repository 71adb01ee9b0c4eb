package com.example.shop;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;

final class Prices {
    static final Semaphore GATE = new Semaphore(0);

    static String mix(boolean z, byte b, char c, short s, long j, float f, double d, int[] a, Object o) {
        return z + " " + b + " " + c + " " + s + " " + j + " " + f + " " + d + " " + Arrays.toString(a) + " " + o;
    }

    static String kind(int value) { return "int"; }

    static String kind(long value) { return "long"; }

    static String kind(double value) { return "double"; }

    static String kind(String value) { return "String " + value; }

    static String kind(Cart value) { return "Cart"; }

    static String kind(Object value) { return value.getClass().getSimpleName(); }

    static String pair(int a, long b) { return "int, long"; }

    static String pair(long a, int b) { return "long, int"; }

    static String label(Cart.Currency currency, List<Object> parts, Long boxed) { return currency + " " + parts + " " + boxed; }

    static int round(int cents) {
        return cents / 100;
    }

    static int check(int cents) {
        if (cents < 0) {
            throw new IllegalArgumentException();
        }
        return cents;
    }

    static int factorial(int n) {
        return n < 2 ? 1 : n * factorial(n - 1);
    }

    static int countDown(int n) {
        while (n > 0) {
            n--;
        }
        return n;
    }

    static String threadName() {
        return Thread.currentThread().getName();
    }

    static void block() {
        GATE.acquireUninterruptibly();
    }
}
