//! The page's own thread.

fn main() {
    zkwnn::web::start();
    zkwnn::web::page::start();
}
