package com.example.shop;

/** Nothing loads it until a test asks. */
final class Checkout {
    static int fee = Integer.parseInt("7");

    static int pay(int cents) {
        return cents + fee;
    }
}
