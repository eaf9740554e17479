<!-- The origin is base_link. The things on the table are added by world.py. -->
<mujoco model="tabletop robot">
  <compiler angle="radian"/>
  <option timestep="0.004" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <visual>
    <global offwidth="1280" offheight="960"/>
    <headlight ambient=".55 .55 .55" diffuse=".3 .3 .3" specular="0 0 0"/>
  </visual>
  <asset>
    <texture type="skybox" builtin="flat" rgb1=".95 .96 .97" rgb2=".95 .96 .97" width="8" height="8"/>
  </asset>
  <default>
    <default class="seen">
      <geom contype="0" conaffinity="0" rgba=".35 .38 .42 1"/>
    </default>
    <default class="link">
      <joint armature="0.3"/>
      <geom type="capsule" contype="0" conaffinity="0" density="300" rgba=".95 .55 .15 1" group="1"/>
      <position kp="4000" kv="130"/>
    </default>
    <default class="finger">
      <joint type="slide" range="0 0.11" armature="0.2"/>
      <geom type="box" size=".018 .005 .06" contype="2" conaffinity="1" condim="4"
            friction="1.5 .02" priority="1" solref=".01 1" rgba=".2 .22 .25 1" group="1"/>
      <position kp="600" kv="25" forcerange="-12 12"/>
    </default>
  </default>

  <worldbody>
    <light directional="true" dir=".2 -.3 -1" diffuse=".35 .35 .35" castshadow="false"/>
    <geom name="floor" type="plane" size="6 6 .1" rgba="0 0 0 0"/>
    <geom name="table" type="box" pos=".78 0 .72" size=".46 .8 .02" rgba=".72 .74 .76 1"/>
    <geom class="seen" type="box" pos=".78 0 .35" size=".06 .5 .35" rgba=".6 .52 .42 1"/>
    <geom class="seen" type="cylinder" pos=".21 -.2 .4" size=".09 .4"/>
    <geom class="seen" type="cylinder" pos="-.04 0 .62" size=".03 .62"/>

    <body name="person" pos="1.56 0 0">
      <geom class="seen" type="capsule" fromto="0 0 .3 0 0 .95" size=".17" rgba=".4 .5 .65 1"/>
      <geom class="seen" type="sphere" pos="0 0 1.25" size=".1" rgba=".85 .7 .58 1"/>
      <geom class="seen" type="capsule" fromto="0 .17 1 -.25 .15 .9" size=".03" rgba=".4 .5 .65 1"/>
      <geom name="hand" type="box" pos="-.36 .15 .89" size=".09 .09 .01" rgba=".85 .7 .58 1"/>
    </body>

    <body name="neck" pos="0 0 1.3" gravcomp="1">
      <joint name="head_pan" class="link" axis="0 0 1"/>
      <geom class="seen" type="sphere" size=".04"/>
      <body name="head" gravcomp="1">
        <joint name="head_tilt" class="link" axis="0 -1 0"/>
        <geom class="seen" type="box" size=".05 .1 .05" density="300" rgba=".95 .95 .95 1"/>
        <geom class="seen" type="sphere" pos=".05 .05 0" size=".022" rgba=".1 .1 .1 1"/>
        <geom class="seen" type="sphere" pos=".05 -.05 0" size=".022" rgba=".1 .1 .1 1"/>
      </body>
    </body>

    <body name="turret" pos=".21 -.2 .86" gravcomp="1" childclass="link">
      <joint name="waist" axis="0 0 1"/>
      <geom type="cylinder" size=".06 .06" rgba=".2 .22 .25 1"/>
      <body name="upper_arm" gravcomp="1">
        <joint name="shoulder" axis="0 -1 0"/>
        <geom fromto="0 0 0 .62 0 0" size=".035"/>
        <body name="forearm" pos=".62 0 0" gravcomp="1">
          <joint name="elbow" axis="0 -1 0"/>
          <geom fromto="0 0 0 .62 0 0" size=".028"/>
          <body name="palm" pos=".62 0 0" gravcomp="1">
            <joint name="wrist" axis="0 -1 0"/>
            <geom type="box" pos="0 0 -.04" size=".025 .06 .02" rgba=".2 .22 .25 1"/>
            <site name="grip" pos="0 0 -.165" size=".001"/>
            <body name="left_finger" pos="0 .005 -.12" gravcomp="1" childclass="finger">
              <joint name="left_finger" axis="0 1 0"/>
              <geom/>
            </body>
            <body name="right_finger" pos="0 -.005 -.12" gravcomp="1" childclass="finger">
              <joint name="right_finger" axis="0 -1 0"/>
              <geom/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <equality>
    <joint joint1="left_finger" joint2="right_finger"/>
  </equality>
  <actuator>
    <position class="link" name="waist" joint="waist"/>
    <position class="link" name="shoulder" joint="shoulder"/>
    <position class="link" name="elbow" joint="elbow"/>
    <position class="link" name="wrist" joint="wrist"/>
    <position class="finger" name="left_finger" joint="left_finger"/>
    <position class="finger" name="right_finger" joint="right_finger"/>
    <position class="link" name="head_pan" joint="head_pan"/>
    <position class="link" name="head_tilt" joint="head_tilt"/>
  </actuator>
</mujoco>
