package android.os;

public class Handler {
    private final Looper looper;

    public Handler(Looper looper) {
        this.looper = looper;
    }

    public boolean sendEmptyMessage(int what) {
        return post(() -> {});
    }

    public boolean post(Runnable work) {
        return looper.queue.add(new Message(this, work));
    }

    public void dispatchMessage(Message message) {
        message.work().run();
    }
}
