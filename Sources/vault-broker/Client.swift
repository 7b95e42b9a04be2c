import VaultBroker
import VaultLibc
import VaultSystem
import VaultText

/// One connection from inside the sandbox.
final class Client {
    let socket: File
    /// Read from the socket, and not yet used.
    private(set) var unread = Bytes()[...]
    private var framing = BodyFraming(length: 0)
    private var owesContinue = false

    init(_ socket: File) { self.socket = socket }

    var isAtEndOfBody: Bool { framing.isAtEnd }

    /// Whether the other side has closed, at least for writing.
    var hasHungUp: Bool {
        var byte: UInt8 = 0
        let count = recv(socket.descriptor, &byte, 1, Int32(MSG_PEEK | MSG_DONTWAIT))
        return count == 0 || (count == -1 && errno != EAGAIN)
    }

    /// Nil where the connection ends first.
    func readHead() throws(Refusal) -> RequestHead? {
        var searched = 0
        while true {
            if let size = try RequestHead.size(in: unread, searched: searched) {
                let head = try RequestHead(parsing: unread.prefix(size))
                unread = unread.dropFirst(size)
                (framing, owesContinue) = (BodyFraming(length: head.bodyLength), head.awaitsContinue)
                return head
            }
            searched = unread.count
            guard readMore() else { return nil }
        }
    }

    /// Gives what has arrived of the body, and zero at its end.
    func readBody(into buffer: UnsafeMutableRawBufferPointer) throws(Refusal) -> Int {
        if owesContinue, !framing.isAtEnd { _ = send(Bytes("HTTP/1.1 100 Continue\r\n\r\n".utf8)) }
        owesContinue = false
        while framing.dataAhead == 0 {
            if framing.isAtEnd { return 0 }
            try framing.take(line: readLine())
        }
        let room = UnsafeMutableRawBufferPointer(rebasing: buffer.prefix(framing.dataAhead))
        var count = min(unread.count, room.count)
        if count > 0 {
            unread.prefix(count).withUnsafeBytes { room.copyMemory(from: $0) }
            unread = unread.dropFirst(count)
        } else {
            count = (try? socket.read(into: room)) ?? 0
            guard count > 0 else { throw Self.brokenOff }
        }
        framing.take(dataCount: count)
        return count
    }

    func readWholeBody(limit: Int) throws(Refusal) -> Bytes {
        var body = Bytes()
        var chunk = Bytes(repeating: 0, count: 16 << 10)
        while !framing.isAtEnd {
            let count = try chunk.withUnsafeMutableBufferPointer { buffer throws(Refusal) in
                try readBody(into: UnsafeMutableRawBufferPointer(buffer))
            }
            body += chunk[..<count]
            guard body.count <= limit else {
                throw Refusal(413, "this request's body is larger than \(limit >> 20) MiB")
            }
        }
        return body
    }

    func send(_ bytes: Bytes) -> Bool { (try? socket.write(bytes)) != nil }

    /// Closing with input unread would reset the connection, and a client that is still sending would miss the reply.
    func finish() {
        shutdown(socket.descriptor, Int32(SHUT_WR))
        let deadline = Clock.elapsedMilliseconds() + 5000
        while case let left = deadline - Clock.elapsedMilliseconds(), left > 0,
            (try? File.readable([socket], withinMilliseconds: left)) == [true], readMore()
        {
            unread = []
        }
    }

    private static var brokenOff: Refusal { Refusal(400, "the request's body broke off") }

    private func readLine() throws(Refusal) -> ArraySlice<UInt8> {
        while true {
            if let end = unread.prefix(BodyFraming.lineLimit).firstIndex(of: .lineFeed) {
                defer { unread = unread[(end + 1)...] }
                return unread[...end]
            }
            guard unread.count < BodyFraming.lineLimit, readMore() else { throw Self.brokenOff }
        }
    }

    private func readMore() -> Bool {
        withUnsafeTemporaryAllocation(byteCount: 16 << 10, alignment: 1) { chunk in
            guard let count = try? socket.read(into: chunk), count > 0 else { return false }
            var joined = Bytes(unread)
            joined += UnsafeRawBufferPointer(rebasing: chunk[..<count])
            unread = joined[...]
            return true
        }
    }
}
