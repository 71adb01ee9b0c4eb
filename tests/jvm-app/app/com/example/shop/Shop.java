package com.example.shop;

import android.app.Application;

public final class Shop extends Application {
    static String flavour = "free";
    final Cart cart = Cart.INSTANCE;
}
