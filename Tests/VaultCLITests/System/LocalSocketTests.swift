import TestSupport
import Testing
import VaultSystem
import VaultText

@Suite struct LocalSocketTests {
    private let box: Sandbox
    private let client: LocalSocket
    private let server: LocalSocket

    init() throws {
        box = try Sandbox()
        let listener = try LocalSocket.listening(at: box.path("socket"))
        client = try #require(try LocalSocket.connected(to: box.path("socket"), waitingSeconds: 60))
        server = try #require(listener.accept())
    }

    private func receive(by socket: LocalSocket, room: Int = 1 << 14) throws(SystemError) -> Bytes {
        var buffer = Bytes(repeating: 0, count: room)
        let count = try buffer.withUnsafeMutableBufferPointer { buffer throws(SystemError) in
            try socket.receive(into: UnsafeMutableRawBufferPointer(buffer))
        }
        return Bytes(buffer[..<count])
    }

    @Test func messagesKeepTheirBounds() throws {
        let messages: [Bytes] = [[1], Bytes(repeating: 2, count: 9000), [3, 4]]
        for message in messages { try message.withUnsafeBytes { try client.send($0) } }
        #expect(try messages.map { _ in try receive(by: server) } == messages)
    }

    @Test func aMessageThatDoesNotFitIsRefused() throws {
        try Bytes(repeating: 1, count: 9).withUnsafeBytes { try client.send($0) }
        #expect(#expect(throws: SystemError.self) { try receive(by: server, room: 8) }?.isOverLimit == true)
    }

    @Test(arguments: [[0, 0], [0, 0, 0, 5, 1]] as [Bytes]) func halfAMessageIsNotWaitedForLong(half: Bytes) throws {
        try client.file.write(half)
        #expect(#expect(throws: SystemError.self) { try receive(by: server) }?.isUnanswered == true)
    }
}
