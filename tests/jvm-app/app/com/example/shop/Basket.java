package com.example.shop;

abstract class Basket {
    abstract void empty();

    native void weigh();

    String owner() {
        return null;
    }
}
