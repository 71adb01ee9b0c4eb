package android.os;

import com.example.shop.Requests;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

public class Binder {
    public void execTransact(Socket call) {
        try (call) {
            String line = new BufferedReader(new InputStreamReader(call.getInputStream(), StandardCharsets.UTF_8)).readLine();
            call.getOutputStream().write(Requests.answer(line).getBytes(StandardCharsets.UTF_8));
        } catch (IOException cause) {
            cause.printStackTrace();
        }
    }
}
