import Foundation
import Synchronization
import VaultSystem
import VaultText

/// An HTTP server on a free port of 127.0.0.1. It serves one request at a time, and stops on release.
package final class LoopbackServer: Sendable {
    package struct Request: Sendable {
        package let method: String
        /// The path and the query, as they were sent.
        package let target: String
        /// By their names in lower case.
        package let headers: [String: String]
        package var body: Bytes

        package var path: String { String(target.prefix { $0 != "?" }) }
        package var query: String { String(target.dropFirst(path.count + 1)) }
    }

    package struct Reply: Sendable {
        /// Closes the connection without a word.
        package static let hangUp = Reply(raw: [])

        fileprivate let raw: Bytes

        package init(raw: Bytes) { self.raw = raw }

        package init(_ status: Int, headers: [String: String] = [:], body: Bytes = []) {
            let lines = headers.map { "\($0.key): \($0.value)\r\n" }.joined()
            let head = "HTTP/1.1 \(status) Reply\r\nContent-Length: \(body.count)\r\nConnection: close\r\n\(lines)\r\n"
            raw = Bytes(head.utf8) + body
        }

        /// An error as S3 stores word it.
        package static func error(
            _ status: Int, _ code: String, message: String = "", headers: [String: String] = [:]
        ) -> Reply {
            let body = "<?xml version=\"1.0\"?><Error><Code>\(code)</Code><Message>\(message)</Message></Error>"
            return Reply(status, headers: headers, body: Bytes(body.utf8))
        }
    }

    package let port: UInt16
    private let listener: File
    private let isStopped = Flag()

    private final class Flag: Sendable {
        let value = Atomic(false)
    }

    package var endpoint: String { "http://127.0.0.1:\(port)" }

    package init(_ answer: @escaping @Sendable (Request) -> Reply) throws {
        (listener, port) = try Self.bound()
        guard listen(listener.descriptor, 64) == 0 else { throw SystemError("listen on", "loopback", code: errno) }
        Thread.detachNewThread { [listener, isStopped] in
            while !isStopped.value.load(ordering: .relaxed) {
                // Only on Linux does `shutdown` wake a thread that waits for a connection.
                guard (try? File.readable([listener], withinMilliseconds: 200)) == [true] else { continue }
                let connection = accept(listener.descriptor, nil, nil)
                if connection < 0, errno == EINTR || errno == ECONNABORTED { continue }
                guard connection >= 0 else { return }
                _ = fcntl(connection, F_SETFD, FD_CLOEXEC)
                if let request = Self.receive(from: connection) { Self.transmit(answer(request).raw, to: connection) }
                // A child that another test started just now may hold a copy, so closing alone would not end it.
                shutdown(connection, Int32(SHUT_RDWR))
                close(connection)
            }
        }
    }

    deinit {
        isStopped.value.store(true, ordering: .relaxed)
        shutdown(listener.descriptor, Int32(SHUT_RDWR))
    }

    /// Lends a port that is taken but not listened on, so that connections to it are refused.
    package static func withClosedPort<Value>(_ body: (UInt16) throws -> Value) throws -> Value {
        let (socket, port) = try bound()
        defer { withExtendedLifetime(socket) {} }
        return try body(port)
    }

    private static func bound() throws -> (File, UInt16) {
        let socket = try File.streamSocket(named: "loopback", family: AF_INET)
        let descriptor = socket.descriptor
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var size = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isBound = withUnsafeMutablePointer(to: &address) { pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(descriptor, $0, size) == 0 && getsockname(descriptor, $0, &size) == 0
            }
        }
        guard isBound else { throw SystemError("bind to", "loopback", code: errno) }
        return (socket, UInt16(bigEndian: address.sin_port))
    }

    private static func receive(from connection: Int32) -> Request? {
        var head = Bytes()
        while head.suffix(4) != [13, 10, 13, 10] {
            // Anything but text, such as the start of a TLS handshake, ends the connection.
            guard let byte = read(1, from: connection)?.first, byte >= 0x20 || byte == 13 || byte == 10 else {
                return nil
            }
            head.append(byte)
        }
        let lines = String(decoding: head, as: UTF8.self).components(separatedBy: "\r\n")
        let words = lines[0].components(separatedBy: " ")
        var headers: [String: String] = [:]
        for parts in lines.dropFirst().map({ $0.split(separator: ":", maxSplits: 1) }) where parts.count == 2 {
            headers[parts[0].lowercased()] = parts[1].trimmingCharacters(in: .whitespaces)
        }
        let length = headers["content-length"].flatMap { Int($0) } ?? 0
        guard words.count == 3, let body = read(length, from: connection) else { return nil }
        return Request(method: words[0], target: words[1], headers: headers, body: body)
    }

    private static func read(_ count: Int, from connection: Int32) -> Bytes? {
        var bytes = Bytes(repeating: 0, count: count)
        return count == 0 || recv(connection, &bytes, count, Int32(MSG_WAITALL)) == count ? bytes : nil
    }

    private static func transmit(_ bytes: Bytes, to connection: Int32) {
        _ = send(connection, bytes, bytes.count, Int32(MSG_NOSIGNAL))
    }
}
