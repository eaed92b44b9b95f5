#include "kdl.h"

#include <kdl/chainiksolverpos_lma.hpp>

namespace {

constexpr int hinges = 7;

KDL::Frame frame(SinewVec3 p, SinewQuat q) {
    Eigen::Quaterniond unit = Eigen::Quaterniond(q.w, q.x, q.y, q.z).normalized();
    return {KDL::Rotation::Quaternion(unit.x(), unit.y(), unit.z(), unit.w()), KDL::Vector(p.x, p.y, p.z)};
}

// A KDL segment is a joint and then the link to the next.
KDL::Chain chain_of(const SinewTransform *links) {
    KDL::Chain chain;
    for (int j = 0; j <= hinges; j++)
        chain.addSegment(KDL::Segment(KDL::Joint(j ? KDL::Joint::RotZ : KDL::Joint::Fixed),
                                      frame(links[j].translation, links[j].rotation)));
    return chain;
}

} // namespace

struct KdlArm {
    KdlArm(const SinewTransform *links, double tolerance)
        : chain(chain_of(links)), solver(chain, Eigen::Matrix<double, 6, 1>::Ones(), tolerance) {}

    KDL::Chain chain;
    KDL::ChainIkSolverPos_LMA solver;
    KDL::JntArray start{hinges}, found{hinges};
};

KdlArm *kdl_create(const SinewTransform *links, double tolerance) {
    return new KdlArm(links, tolerance);
}

void kdl_destroy(KdlArm *arm) {
    delete arm;
}

void kdl_solve(KdlArm *arm, SinewVec3 position, SinewQuat rotation, double *angles) {
    for (int j = 0; j < hinges; j++)
        arm->start(j) = angles[j];
    arm->solver.CartToJnt(arm->start, frame(position, rotation), arm->found);
    for (int j = 0; j < hinges; j++)
        angles[j] = arm->found(j);
}
