package androidctl.desktop.apps;

import android.app.AlertDialog;
import android.text.InputType;
import android.view.View;
import android.view.ViewGroup;
import android.widget.ArrayAdapter;
import android.widget.EditText;
import android.widget.ListView;
import android.widget.Space;
import android.widget.TextView;

/** A sign-in form, switches, a long list and dialogs. */
final class Shop {
    static final String APP = "com.example.shop";

    static final String PERMISSIONS = "com.android.permissioncontroller";

    private Shop() {}

    static void signIn(Page page) {
        EditText email = page.field("email", "Email", "");
        EditText password = page.field("password", "Password", "");
        password.setInputType(InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_PASSWORD);
        page.button("forgot", "Forgot password", () -> {});
        TextView error = page.text("error", "Wrong email or password");
        error.setVisibility(View.GONE);
        Runnable submit = () -> {
            String address = email.getText().toString();
            if (address.contains("@") && !password.getText().toString().matches("|wrong")) {
                page.replaceWith("Welcome", account -> account(account, address));
            } else {
                error.setVisibility(View.VISIBLE);
            }
        };
        password.setOnEditorActionListener((view, action, key) -> view.post(submit));
        // At the bottom, where the keyboard covers it.
        page.fillWith(new Space(page.activity));
        page.button("sign_in", "Sign in", submit);
        page.add(new Space(page.activity), Page.MARGIN);
    }

    private static void account(Page page, String address) {
        page.text("account", address);
        page.toggle("offers", "Offers", true);
        page.toggle("dark_mode", "Dark mode", false);
        page.link("products", "Products", Shop::products);
        page.button("save", "Save", () -> page.toast("Saved"));
        TextView camera = page.label("camera", "");
        page.button("scan", "Scan a code", () -> askForCamera(page, camera));
        page.button("rate", "Rate us", () -> {});
        page.button("check_out", "Check out", () -> {
            throw new IllegalStateException("canary-in-a-message");
        });
        page.button("sign_out", "Sign out", () -> askToSignOut(page));
        page.add(camera, 100);
    }

    private static void askToSignOut(Page page) {
        AlertDialog dialog = new AlertDialog.Builder(page.activity)
                .setMessage("Sign out of Shop?")
                .setNegativeButton("Cancel", (from, which) -> page.device.truth.record("tap android:id/button2"))
                .setPositiveButton("Sign out", (from, which) -> page.replaceWith("Shop", Shop::signIn))
                .show();
        dialog.getButton(AlertDialog.BUTTON_NEGATIVE).setAllCaps(false);
        dialog.getButton(AlertDialog.BUTTON_POSITIVE).setAllCaps(false);
    }

    private static void askForCamera(Page page, TextView camera) {
        String[][] answers = {
            {"permission_allow_foreground_only_button", "While using the app", "Camera allowed"},
            {"permission_deny_button", "Don\u2019t allow", "Camera denied"},
        };
        page.activity.startActivity(PageActivity.define(PERMISSIONS, "Grant Permissions", dialog -> {
            dialog.text("permission_message", "Allow Shop to take pictures?");
            for (String[] answer : answers) {
                dialog.button(answer[0], answer[1], () -> {
                    camera.setText(answer[2]);
                    dialog.activity.finish();
                });
            }
        }));
    }

    private static void products(Page page) {
        ListView list = page.fillWith(page.named("list", new ListView(page.activity)));
        list.setDivider(null);
        list.setAdapter(new ArrayAdapter<Object>(page.activity, 0, new Object[100]) {
            @Override
            public View getView(int at, View recycled, ViewGroup parent) {
                View row = recycled == null ? page.row(page.label("name", ""), page.label("price", "")) : recycled;
                row.setMinimumHeight(Page.ROW);
                row.<TextView>findViewWithTag("name").setText("Item " + (at + 1));
                row.<TextView>findViewWithTag("price")
                        .setText("$%d.%02d".formatted(3 + (at + 1) * 7 % 40, (at + 1) * 37 % 100));
                return row;
            }
        });
        list.setOnItemClickListener((parent, row, at, id) -> {
            page.device.truth.record("tap item " + (at + 1));
            page.open("Item " + (at + 1), item -> item.button("add", "Add to basket", () -> item.toast("Added")));
        });
    }
}
