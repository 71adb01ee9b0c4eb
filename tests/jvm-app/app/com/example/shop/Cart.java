package com.example.shop;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public final class Cart extends Basket {
    enum Currency { EURO, YEN }

    record Line(String name, int count) {}

    static final Cart INSTANCE = new Cart();

    private final List<Line> lines = new ArrayList<>();
    private final Map<String, Integer> stock = new HashMap<>(Map.of("tea", 9));
    private Currency currency = Currency.EURO;
    private int price = 3;

    int add(String name, int count) {
        if (count < 0) {
            throw new IllegalArgumentException("too few");
        }
        lines.add(new Line(name, count));
        return count * price;
    }

    int add(Line line) {
        return add(line.name(), line.count());
    }

    int addOrNothing(String name, int count) {
        try {
            return add(name, count);
        } catch (IllegalArgumentException cause) {
            return 0;
        }
    }

    @Override
    void empty() {
        lines.clear();
    }
}
