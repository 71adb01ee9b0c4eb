//! Prints how many o200k tokens its input has.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    println!("{}", tiktoken_rs::o200k_base()?.encode_ordinary(&text).len());
    Ok(())
}
