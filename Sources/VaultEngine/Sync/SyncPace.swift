import VaultCrypto
import VaultSystem
import VaultText

/// When a sync tries again, so that machines which all write at once take turns.
///
/// Waits that grow would starve the unlucky. Here they halve with each lost race, so whoever has lost most tries most
/// often. The last winner has nothing to merge and would win again, so a machine that has just been in a crowd starts
/// with the longest wait. The unit is the time of one round, which follows the network and the size of the file.
struct SyncPace {
    private static let roundsGivenWay = 8
    private static let longestMilliseconds = 4000
    /// R2 takes one write a second to an object, so a turn there lasts about this long whatever a round takes.
    private static let busyMilliseconds = 500
    private static let crowdSeconds: Int64 = 10

    private let state: RemoteState
    private let now: () -> Timestamp
    private var roundStart = Clock.elapsedMilliseconds()
    private var roundMilliseconds = 0
    private var losses = 0

    init(_ state: RemoteState, now: @escaping () -> Timestamp) {
        self.state = state
        self.now = now
    }

    mutating func startRound() { roundStart = Clock.elapsedMilliseconds() }

    mutating func giveWayToCrowd() {
        guard let crowd = state.lastCrowd(), (0...Self.crowdSeconds).contains(now().seconds - crowd.time.seconds) else {
            return
        }
        roundMilliseconds = crowd.roundMilliseconds
        wait(atLeast: 0)
    }

    mutating func waitAfterLoss(toBusyStore isBusy: Bool = false, askedSeconds: Int? = nil) {
        losses += 1
        let shortest = isBusy ? Self.busyMilliseconds : 0
        roundMilliseconds = max(Clock.elapsedMilliseconds() - roundStart, shortest)
        wait(atLeast: max(shortest, min(max(askedSeconds ?? 0, 0), Self.longestMilliseconds / 1000) * 1000))
    }

    func remember() { if losses > 0 { state.rememberCrowd(at: now(), roundMilliseconds: roundMilliseconds) } }

    private mutating func wait(atLeast shortest: Int) {
        let round = min(max(roundMilliseconds, 0), Self.longestMilliseconds)
        let mean = min(round * Self.roundsGivenWay, Self.longestMilliseconds) >> losses
        Clock.sleep(
            milliseconds: max(shortest, mean / 2) + Int(Random.number(below: UInt32(max(mean, shortest / 2) + 1))))
        startRound()
    }
}
