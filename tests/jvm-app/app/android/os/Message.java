package android.os;

public record Message(Handler target, Runnable work) {}
