package androidctl.desktop.apps;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Every activity of our apps is an alias of this one, which builds the page that its name stands for. */
public final class PageActivity extends Activity {
    private record Content(String title, Consumer<Page> builder) {}

    private static final Map<String, Content> BY_NAME = new HashMap<>();

    /** Returns the intent that opens it. */
    static Intent define(String app, String title, Consumer<Page> builder) {
        String name = app + "." + title.replace(" ", "") + "Activity";
        BY_NAME.put(name, new Content(title, builder));
        return new Intent().setClassName(app, name);
    }

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        Content content = BY_NAME.get(getIntent().getComponent().getClassName());
        Page page = new Page(this);
        page.add(page.label("title", content.title), 180);
        content.builder.accept(page);
    }
}
