use crate::Desk;
use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::PathBuf,
};

/// Serves a folder on loopback for the rest of the test run, and gives its address.
pub(crate) fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let file = std::fs::read(
                folder.join(head[0].split(' ').nth(1).unwrap().trim_start_matches('/')),
            );
            let (status, body) =
                file.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
            write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    address
}

#[test]
fn a_missing_or_wrong_download_is_not_saved() {
    let desk = Desk::new();
    let line = format!("data fetch fashion-mnist --mirror {}", serve(desk.path("")));
    desk.fails(&line, "404");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(&crate::idx(&[1, 28, 28], &[0; 784])).unwrap();
    desk.write("train-images-idx3-ubyte.gz", packed.finish().unwrap());
    desk.fails(&line, "checksum");
    assert_eq!(std::fs::read_dir(desk.path("fashion-mnist")).unwrap().count(), 0);
}

#[test]
fn a_stalled_download_is_given_up_on() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("data fetch mnist --mirror http://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\nstart").unwrap();
        // The connection stays open for as long as this result is kept.
        stream
    });
    Desk::new().fails(&line, "too slow");
    server.join().unwrap();
}
