import Foundation
import TestSupport
import Testing
import VaultKit

struct StoreConcurrencyTests {
    @Test func sixtyFourTasksAndFourProcessesLoseNothing() async throws {
        let box = try Sandbox.withVault()
        let script = "for n in 1 2 3 4 5 6 7 8; do echo $n | vault add process/$0-$n; done"
        // The actors' threads meet in one shared store, and that meets the other store at the file's lock.
        let shared = try box.store()
        var stores = (0..<7).map { _ in AsyncSecretStore(shared) }
        stores.append(try await AsyncSecretStore.open(options: box.options))
        let processes = try (0..<4).map { try box.start(["sh", "-ec", script, String($0)]) }
        let counter = SecretKey<Int>("counter")
        try await withThrowingDiscardingTaskGroup { group in
            for task in 0..<64 {
                group.addTask { [store = stores[task % stores.count]] in
                    try await store.add(task, for: SecretKey("task/\(task)"))
                    try await store.transaction { try $0.set(($0.get(counter) ?? 0) + 1, for: counter) }
                    #expect(try await store.get(SecretKey<Int>("task/\(task)")) == task)
                }
            }
        }
        for process in processes { try process.finish().succeed() }
        #expect(try shared.get(counter) == 64)
        #expect(try box.vault("ls", "task/").lines.count == 64)
        #expect(try box.vault("ls", "process/").lines.count == 32)
        try box.vault("verify").succeed()
    }

    /// Each body waits for all the others, which a pool with one thread for each core could never run.
    @Test func blockedStoresDoNotHoldUpTheCooperativePool() async throws {
        let (count, arrivals) = (ProcessInfo.processInfo.activeProcessorCount + 2, DispatchGroup())
        for _ in 0..<count { arrivals.enter() }
        try await withThrowingDiscardingTaskGroup { group in
            for _ in 0..<count {
                group.addTask {
                    let result = try await AsyncSecretStore(InMemorySecretStore()).transaction { _ in
                        arrivals.leave()
                        return arrivals.wait(timeout: .now() + 600)
                    }
                    #expect(result == .success)
                }
            }
        }
    }
}
